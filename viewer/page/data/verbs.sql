SELECT id, name, level, is_wait, is_sampled FROM verb
