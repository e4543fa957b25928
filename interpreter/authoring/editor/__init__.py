"""Diagnostics, completion, hover and go-to-definition, apart from any protocol. Lines and columns count from 1."""
