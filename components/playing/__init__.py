"""What Challenge and the class share: choosing terms, making a move, and a person's score."""
