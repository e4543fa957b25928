def after(game, *texts):
    """The OpenSpiel state after the actions with these labels."""
    state = game.new_initial_state()
    for text in texts:
        state.apply_action(state.string_to_action(text))
    return state
