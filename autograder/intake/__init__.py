"""From whatever the TA was given to one piece of work per student."""
