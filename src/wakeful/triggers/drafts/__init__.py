"""What a model is asked about a sentence, and how its answer is checked and becomes a rule."""
