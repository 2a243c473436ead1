# A throwing bot on WEBrick, which writes headers and body apart. Takes its move.
require "webrick"

server = WEBrick::HTTPServer.new(BindAddress: "127.0.0.1", Port: 0, AccessLog: [], Logger: WEBrick::Log.new(File::NULL))
server.mount_proc("/") { |request, response| response.body = request.request_method == "GET" ? "\"#{ARGV[0]}\"" : "OK" }
$stdout.sync = true
puts "http://127.0.0.1:#{server.config[:Port]}"
server.start
