"""The two ways to classify, and how they are judged. They know only keys and scores."""
