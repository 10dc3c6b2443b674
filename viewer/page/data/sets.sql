SELECT id, parent, scope, function, loop FROM sas
