"""Playing each deal many times, to make records."""
