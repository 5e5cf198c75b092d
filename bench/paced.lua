-- Makes each of wrk's connections rest between requests, so that they do not load the machine.
dofile("bench/summary.lua")

function delay()
  return 5
end
