"""Diagnostics, completion, hover and go-to-definition, free of any protocol. Lines and columns count from 1."""
