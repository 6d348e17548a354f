"""What people and spectators are shown, and when."""
