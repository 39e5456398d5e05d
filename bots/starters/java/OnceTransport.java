import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Solves a map file in one run, and prints the answer: java OnceTransport MAP */
final class OnceTransport {
    /** A strategy that goes round in circles must still end. */
    private static final int MAX_MOVES_PER_CELL = 10;

    /** The map, in the castle's symbols. The dragon is D. */
    private final List<StringBuilder> rows = new ArrayList<>();

    public static void main(String[] arguments) throws IOException {
        List<String> lines = Files.readAllLines(Path.of(arguments[0]));
        System.out.println(new OnceTransport(lines).solve(new Bot()));
    }

    private OnceTransport(List<String> lines) {
        for (String line : lines) {
            StringBuilder row = new StringBuilder();
            for (int symbol : line.codePoints().toArray()) {
                row.append(meaning(Character.toString(symbol)));
            }
            if (!row.isEmpty()) rows.add(row);
        }
    }

    private static String meaning(String symbol) {
        return switch (symbol) {
            case ".", "🟩" -> ".";
            case "X", "#", "🟫" -> "X";
            case "p", "H", "🏃" -> "p";
            case "D", "🐉" -> "D";
            case "@", "E", "❎" -> "@";
            default -> "";
        };
    }

    /** Asks the bot for one step after another, and gives the text to print. */
    private String solve(Bot bot) {
        Cell here = cellsWith('p').get(0);
        Cell goal = cellsWith('@').get(0);
        List<Cell> dragons = cellsWith('D');
        Cell dragon = dragons.isEmpty() ? null : dragons.get(0);
        Json setup = setup(goal);
        Grid grid = new Grid(setup);
        int maxMoves = MAX_MOVES_PER_CELL * rows.size() * rows.get(0).length();

        StringBuilder route = new StringBuilder();
        while (!here.equals(goal) && route.length() < maxMoves) {
            String answer = bot.choose(setup, view(here, dragon), 0);
            if (answer.equals("impossible")) return "-1";
            if (answer.startsWith("[")) return drawTurrets(Json.parse(answer));
            Move move = Move.ofWord(answer);
            here = here.after(move);
            if (dragon != null) dragon = afterChase(grid, dragon, here);
            route.append(move.name().charAt(0));
        }
        return route.length() + " " + route;
    }

    /**
     * Where the dragon steps. A map does not say how it breaks ties, so this takes the usual order.
     */
    private static Cell afterChase(Grid grid, Cell dragon, Cell hero) {
        return grid.towards(dragon, hero).map(dragon::after).orElse(dragon);
    }

    private List<Cell> cellsWith(char symbol) {
        List<Cell> cells = new ArrayList<>();
        for (int row = 0; row < rows.size(); row++) {
            for (int column = 0; column < rows.get(row).length(); column++) {
                if (rows.get(row).charAt(column) == symbol) cells.add(new Cell(row, column));
            }
        }
        return cells;
    }

    /** The setup has the keys of all three puzzles. */
    private Json setup(Cell goal) {
        Map<String, Object> setup = new HashMap<>();
        setup.put("width", rows.get(0).length());
        setup.put("height", rows.size());
        setup.put("obstacles", cellsWith('X').stream().map(Cell::toList).toList());
        setup.put("goal", goal.toList());
        setup.put("exit", goal.toList());
        setup.put("ties", List.of("up", "left", "down", "right"));
        return new Json(setup);
    }

    /** The view has the keys of all three puzzles. */
    private static Json view(Cell here, Cell dragon) {
        Map<String, Object> view = new HashMap<>();
        view.put("pos", here.toList());
        view.put("hero", here.toList());
        view.put("turrets", List.of(here.toList()));
        if (dragon != null) view.put("dragon", dragon.toList());
        return new Json(view);
    }

    /** The map as text, with turrets placed on it. */
    private String drawTurrets(Json turrets) {
        for (Json position : turrets.items()) {
            Cell turret = Cell.of(position);
            rows.get(turret.row()).setCharAt(turret.column(), 'p');
        }
        return String.join("\n", rows);
    }
}
