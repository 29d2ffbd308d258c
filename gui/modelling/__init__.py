"""Training and predicting from the window, for Label and Review alike."""
