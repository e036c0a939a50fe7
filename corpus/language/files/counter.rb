$loads = ($loads || 0) + 1
p $loads
