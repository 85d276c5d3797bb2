"""The trusted side of grading: scheduling, deadlines, replays and clean-up."""
