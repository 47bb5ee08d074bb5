package io.kafkasrc.config;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Finds what the user probably meant to type. */
public final class NearestName {
    private NearestName() {}

    /** The candidate that is at most a few edits from {@code name}, ignoring case; the closest if there are several. */
    public static Optional<String> of(String name, Collection<String> candidates) {
        return of(name, candidates, 3);
    }

    static Optional<String> of(String name, Collection<String> candidates, int maxEdits) {
        int allowed = Math.min(maxEdits, 1 + name.length() / 8);
        return candidates.stream()
                .filter(candidate -> Math.abs(candidate.length() - name.length()) <= allowed)
                .map(candidate -> Map.entry(candidate, distance(name, candidate)))
                .filter(scored -> scored.getValue() <= allowed)
                .min(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry.comparingByKey()))
                .map(Map.Entry::getKey);
    }

    /** A sentence to append to an error, with its leading space, or nothing if no candidate is close. */
    public static String hint(String name, Collection<String> candidates) {
        return of(name, candidates)
                .map(nearest -> " Did you mean '" + nearest + "'?")
                .orElse("");
    }

    /** Insertions, deletions, substitutions and swaps of neighbours. */
    private static int distance(String left, String right) {
        char[] a = left.toLowerCase(Locale.ROOT).toCharArray();
        char[] b = right.toLowerCase(Locale.ROOT).toCharArray();
        int[][] edits = new int[a.length + 1][b.length + 1];
        for (int i = 0; i <= a.length; i++) {
            for (int j = 0; j <= b.length; j++) {
                if (i == 0 || j == 0) {
                    edits[i][j] = i + j;
                    continue;
                }
                int substitute = edits[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
                edits[i][j] = Math.min(substitute, 1 + Math.min(edits[i - 1][j], edits[i][j - 1]));
                if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                    edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
                }
            }
        }
        return edits[a.length][b.length];
    }
}
