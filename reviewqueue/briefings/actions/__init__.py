"""Every change to a briefing, whichever door it comes through: page, API, worker or command."""
