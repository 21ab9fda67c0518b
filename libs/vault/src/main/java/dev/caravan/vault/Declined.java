package dev.caravan.vault;

import java.io.IOException;

/** Vault understood a request and said no. Any other {@link IOException} means that it may yet say yes. */
public final class Declined extends IOException {
    private static final long serialVersionUID = 1;

    private final int status;

    public Declined(int status, String message) {
        super(message);
        this.status = status;
    }

    public boolean isNotFound() {
        return status == 404;
    }

    /** Whether Vault said that the token is no more, and not merely that it may not do this. */
    public boolean blamesToken() {
        return mentions("invalid token") || mentions("bad token");
    }

    boolean mentions(String words) {
        return String.valueOf(getMessage()).contains(words);
    }
}
