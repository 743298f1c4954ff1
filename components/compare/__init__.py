"""The Compare page: several learners face the same rewards."""
