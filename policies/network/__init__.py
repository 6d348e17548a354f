"""Playing from a trained network, with numpy alone."""
