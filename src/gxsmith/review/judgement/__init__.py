"""Let a person's or an agent's answers settle what the rules leave unverified."""
