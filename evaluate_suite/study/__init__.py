"""The thesis's listening study: its stimuli, its page and its analysis."""
