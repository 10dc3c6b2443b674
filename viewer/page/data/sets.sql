SELECT id, parent, scope, function, loop, construct, phase FROM sas
