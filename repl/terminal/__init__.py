"""The prompt of `bones play`: it reads entries, hands them to a session, and draws what comes back."""
