"""Works out why each question lost points."""
