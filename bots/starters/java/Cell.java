import java.util.List;

/** A place on the board, counted from 0 at the top left. */
record Cell(int row, int column) {
    /** The cell of a JSON [row, column]. */
    static Cell of(Json position) {
        return new Cell(position.get(0).asInt(), position.get(1).asInt());
    }

    Cell plus(int down, int right) {
        return new Cell(row + down, column + right);
    }

    Cell after(Move move) {
        return plus(move.down, move.right);
    }

    /** As a list, which prints as a JSON [row, column]. */
    List<Integer> toList() {
        return List.of(row, column);
    }

    // A record's own equals and hashCode are put together at their first use, which would be on the
    // clock of the first move.

    @Override
    public boolean equals(Object other) {
        return other instanceof Cell cell && row == cell.row && column == cell.column;
    }

    @Override
    public int hashCode() {
        return row * 1021 + column;
    }
}
