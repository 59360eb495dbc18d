"""What a variant may change: figures, options, rulesets, prices, bonuses, teams, ranks."""
