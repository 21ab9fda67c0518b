package dev.caravan.bench;

/** Ends a run that cannot go on, with a message for the user. */
final class Abandoned extends RuntimeException {
    private static final long serialVersionUID = 1;

    Abandoned(String message) {
        super(message);
    }
}
