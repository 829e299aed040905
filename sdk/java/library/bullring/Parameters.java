package bullring;

import com.google.gson.Gson;
import java.util.Map;

/** The [parameters] of bot.toml. */
final class Parameters {
    private static final Map<?, ?> VALUES = read();

    private Parameters() {}

    static <T> T get(String name, Class<T> type, T fallback, String wanted) {
        Object value = VALUES.get(name);
        if (value == null) return fallback;
        if (!type.isInstance(value)) throw mistyped(name, wanted);
        return type.cast(value);
    }

    static IllegalArgumentException mistyped(String name, String wanted) {
        return new IllegalArgumentException("the parameter " + name + " must be " + wanted);
    }

    private static Map<?, ?> read() {
        String json = System.getenv().getOrDefault("BULLRING_PARAMETERS", "{}");
        return new Gson().fromJson(json, Map.class);
    }
}
