import java.io.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.custom.CustomAnalyzer;
import org.apache.lucene.analysis.synonym.*;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;

/**
 * Arguments: a synonym file, a file of texts, and chains such as "standard+lowercase". For each chain and text, prints the
 * text's tokens without the synonyms and with them. As in Elasticsearch, the chain also analyzes the rules.
 */
public class SolrSynonyms {
    public static void main(String[] arguments) throws Exception {
        PrintStream out = new PrintStream(System.out, true, StandardCharsets.UTF_8);
        for (String chain : Arrays.copyOfRange(arguments, 2, arguments.length)) {
            Analyzer analyzer = analyzer(chain.split("\\+"));
            SolrSynonymParser parser = new SolrSynonymParser(true, true, analyzer);
            parser.parse(Files.newBufferedReader(Path.of(arguments[0])));
            SynonymMap map = parser.build();
            for (String text : Files.readAllLines(Path.of(arguments[1]))) {
                String plain = tokens(analyzer.tokenStream("", text));
                String mapped = tokens(new SynonymGraphFilter(analyzer.tokenStream("", text), map, false));
                out.println(String.join("\t", chain, text, plain, mapped));
            }
        }
    }

    static Analyzer analyzer(String[] parts) throws IOException {
        CustomAnalyzer.Builder builder = CustomAnalyzer.builder().withTokenizer(parts[0]);
        for (String filter : Arrays.copyOfRange(parts, 1, parts.length)) {
            builder.addTokenFilter(filter);
        }
        return builder.build();
    }

    static String tokens(TokenStream stream) throws IOException {
        try (stream) {
            CharTermAttribute term = stream.addAttribute(CharTermAttribute.class);
            List<String> tokens = new ArrayList<>();
            for (stream.reset(); stream.incrementToken(); ) {
                tokens.add(term.toString());
            }
            stream.end();
            return String.join(" ", tokens);
        }
    }
}
