// A poker bot that speaks poker-arena's JSON-lines protocol. Try it with `arena check-bot FILE`.
// Standard output is for answers alone. Print anything else to System.err.
// Messages have no spaces between tokens, so a search finds a field without a JSON library.
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;

// The class is not public, so that the file may have any name.
class Bot {
    // The value of the first field with this name: a number, a word or a flat list, as text.
    static String field(String line, String name) {
        int start = line.indexOf("\"" + name + "\":") + name.length() + 3, end = start;
        String closers = line.charAt(start) == '[' ? "]" : ",}";
        while (closers.indexOf(line.charAt(end)) < 0) end++;
        return line.substring(start, end);
    }

    static long number(String line, String name) {
        return Long.parseLong(field(line, name));
    }

    // The ranks of a list of cards: "AK" for ["As","Kd"].
    static String ranks(String line, String name) {
        String cards = field(line, name), found = "";
        for (int at = 2; at < cards.length(); at += 5) found += cards.charAt(at);
        return found;
    }

    static String decide(String line) {
        if (field(line, "drawing").equals("true")) return "\"action\":\"discard\",\"cards\":[]";
        String hole = ranks(line, "hole"), seen = hole + ranks(line, "board");
        boolean paired = false;
        for (char rank : hole.toCharArray()) paired |= seen.indexOf(rank) != seen.lastIndexOf(rank);
        if (paired && field(line, "can_raise").equals("true"))
            return "\"action\":\"raise\",\"to\":" + number(line, "min_raise_to");
        boolean cheap = number(line, "to_call") <= number(line, "big_blind");
        return paired || cheap ? "\"action\":\"call\"" : "\"action\":\"fold\"";
    }

    public static void main(String[] arguments) throws IOException {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = input.readLine()) != null; System.out.flush()) {
            String type = field(line, "type");
            if (type.equals("\"hello\"")) System.out.println("{\"protocol\":1}");
            if (type.equals("\"act\""))
                System.out.println("{\"id\":" + number(line, "id") + "," + decide(line) + "}");
        }
    }
}
