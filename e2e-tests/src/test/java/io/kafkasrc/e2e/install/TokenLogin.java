package io.kafkasrc.e2e.install;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Base64;
import java.util.List;
import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerTokenCallback;
import org.apache.kafka.common.security.oauthbearer.internals.unsecured.OAuthBearerUnsecuredJws;

/** A login plug-in as a vendor ships one: compiled against plain kafka-clients, in a jar of its own. */
public final class TokenLogin implements AuthenticateCallbackHandler {
    @Override
    public void configure(Map<String, ?> config, String mechanism, List<AppConfigurationEntry> jaas) {}

    @Override
    public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
        for (Callback callback : callbacks) {
            if (!(callback instanceof OAuthBearerTokenCallback request)) {
                throw new UnsupportedCallbackException(callback);
            }
            long expiry = System.currentTimeMillis() / 1000 + 3600;
            String token = part("{\"alg\":\"none\"}") + part("{\"sub\":\"flink\",\"exp\":" + expiry + "}");
            request.token(new OAuthBearerUnsecuredJws(token, "sub", "scope"));
        }
    }

    @Override
    public void close() {}

    private static String part(String json) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(json.getBytes(UTF_8)) + ".";
    }
}
