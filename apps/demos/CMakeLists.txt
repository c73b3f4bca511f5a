target_sources(throng_shows PRIVATE
  armies.cpp
  battle.cpp
  bench.cpp
  demos.cpp
  graveyard.cpp
  horde.cpp
  stadium.cpp
  watchers.cpp
)
