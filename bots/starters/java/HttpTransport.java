import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;

/**
 * Talks to the referee as a web server: each step is a POST, and the action is the body of the
 * reply.
 */
final class HttpTransport {
    public static void main(String[] arguments) throws IOException {
        // Otherwise each reply's body waits about 40 ms behind its headers.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        Bot bot = new Bot();
        int port = Integer.parseInt(System.getenv("PORT"));
        HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
        server.createContext("/", exchange -> respond(bot, exchange));
        server.start();
    }

    private static void respond(Bot bot, HttpExchange exchange) throws IOException {
        try (exchange) {
            String request = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            byte[] reply = answer(bot, Json.parse(request)).getBytes(UTF_8);
            exchange.sendResponseHeaders(200, reply.length);
            exchange.getResponseBody().write(reply);
        } catch (RuntimeException error) {
            // The server would hide it, and carry on.
            error.printStackTrace();
            System.exit(1);
        }
    }

    private static String answer(Bot bot, Json message) {
        Json setup = message.get("setup");
        // Brains sends the view alone.
        if (setup.isNull()) return bot.choose(setup, message, 0);
        int you = message.get("you").asInt();
        return bot.choose(setup, message.get("view"), you);
    }
}
