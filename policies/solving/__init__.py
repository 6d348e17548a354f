"""What the trainers, the search, the agent and the arena share: trees, ranges and regrets."""
