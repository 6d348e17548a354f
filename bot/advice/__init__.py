"""What a policy does in one spot, and why."""
