"""Study: advice on a spot, and reviews of logged hands."""
