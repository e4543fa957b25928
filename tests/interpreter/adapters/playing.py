def after(game, *texts):
    """An OpenSpiel state, once the actions that read so have been taken."""
    state = game.new_initial_state()
    for text in texts:
        state.apply_action(state.string_to_action(text))
    return state
