"""What a user's corrections are worth, with gold trees playing the user."""
