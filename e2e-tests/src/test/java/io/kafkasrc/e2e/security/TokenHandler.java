package io.kafkasrc.e2e.security;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerTokenCallback;

/** A login plug-in as users write them. It trades the right client secret for a token that is not signed. */
public final class TokenHandler implements AuthenticateCallbackHandler {
    static final String CLIENT_SECRET = "client-secret";

    private Object clientSecret;
    private String subject;

    private record Token(String value, Set<String> scope, long lifetimeMs, String principalName, Long startTimeMs)
            implements OAuthBearerToken {}

    @Override
    public void configure(Map<String, ?> config, String mechanism, List<AppConfigurationEntry> entries) {
        clientSecret = entries.get(0).getOptions().get("clientSecret");
        subject = (String) config.get("token.subject");
    }

    @Override
    public void handle(Callback[] callbacks) throws IOException, UnsupportedCallbackException {
        if (!(callbacks[0] instanceof OAuthBearerTokenCallback callback)) {
            throw new UnsupportedCallbackException(callbacks[0]);
        }
        if (!CLIENT_SECRET.equals(clientSecret)) {
            callback.error("invalid_client", "The token service does not know this client", null);
            return;
        }
        long now = Instant.now().getEpochSecond();
        String claims = "{\"sub\":\"%s\",\"iat\":%d,\"exp\":%d}".formatted(subject, now - 1, now + 3600);
        String value = encode("{\"alg\":\"none\"}") + "." + encode(claims) + ".";
        callback.token(new Token(value, Set.of(), (now + 3600) * 1000, subject, now * 1000));
    }

    private static String encode(String json) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(json.getBytes(UTF_8));
    }

    @Override
    public void close() {}

    static Client client(SecuredKafka kafka, String clientSecret) {
        return kafka.sasl("OAUTHBEARER")
                .with("sasl.login.callback.handler.class", TokenHandler.class.getName())
                .with("token.subject", "service")
                .with(
                        "sasl.jaas.config",
                        SecuredKafka.OAUTH_MODULE + " required clientSecret=\"" + clientSecret + "\";");
    }
}
