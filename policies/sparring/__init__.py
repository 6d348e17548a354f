"""Players to practise and measure against: baselines, the four types and clones."""
