"""Sets up and runs the jobs in `runtime/bulk/solving`, for the solver and for the exhaustive test."""
