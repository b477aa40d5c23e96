"""What is being healed."""
