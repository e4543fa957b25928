"""What only the saves of version 0.1.0 need. It is imported when one is opened."""
