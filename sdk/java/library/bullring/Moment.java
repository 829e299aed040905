package bullring;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;

/** The decision in hand. There is only ever one, since calls are answered on one thread. */
final class Moment {
    static volatile Moment current = new Moment(() -> 0, 0);

    final List<String> notes = new ArrayList<>();
    private final DoubleSupplier clock;
    private final double deadline;
    private final long[] key;
    private Random rng;

    Moment(DoubleSupplier clock, double deadline, long... key) {
        this.clock = clock;
        this.deadline = deadline;
        this.key = key;
    }

    double timeLeft() {
        return Math.max(0, deadline - clock.getAsDouble());
    }

    Random rng() {
        if (rng == null) {
            long seed = 0;
            for (long part : key) seed = new SplittableRandom(seed ^ part).nextLong();
            rng = new Random(seed);
        }
        return rng;
    }
}
