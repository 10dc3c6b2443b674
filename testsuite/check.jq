# jq's own `all` is true of nothing, so a check of every row would pass where there is none. This one
# is an error then. Where there may rightly be nothing, write `any(…) | not`.

def all(items; claim): [items | claim | not] | if . == [] then error("all of nothing") else any | not end;
def all(claim): all(.[]; claim);
def all: all(.);
