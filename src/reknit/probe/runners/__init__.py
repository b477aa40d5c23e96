"""The probe's part in a test command."""
