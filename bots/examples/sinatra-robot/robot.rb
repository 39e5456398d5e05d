# A Brains robot that stands its ground: it looks around, faces the nearest zombie and shoots.
require 'json'
require 'sinatra'

set :server, 'webrick'
set :server_settings, { AccessLog: [] }
disable :logging

TURN_COST = 30
ATTACK_COST = 100

def decide(robot)
  zombies = robot['visible'].select { |other| other['type'] != 'robot' && other['state'] != 'dead' }
  target = zombies.min_by { |zombie| Math.hypot(zombie['x'] - robot['x'], zombie['y'] - robot['y']) }
  return [TURN_COST, { action: 'turn', dir: robot['dir'] + 60 }] unless target

  # 0 degrees is +y and 90 is +x, so x comes first.
  bearing = Math.atan2(target['x'] - robot['x'], target['y'] - robot['y']) * 180 / Math::PI
  off_by = ((bearing - robot['dir'] + 180) % 360 - 180).abs
  off_by < 5 ? [ATTACK_COST, { action: 'attack' }] : [TURN_COST, { action: 'turn', dir: bearing.round }]
end

post '/' do
  robot = JSON.parse(request.body.read)
  cost, action = decide(robot)
  content_type :json
  (cost > robot['energy'] ? { action: 'idle' } : action).to_json
end
