"""`bones play`: reads what is typed, sends it to a session, and draws what comes back."""
