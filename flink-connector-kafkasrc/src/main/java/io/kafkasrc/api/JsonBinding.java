package io.kafkasrc.api;

import com.fasterxml.jackson.annotation.JacksonAnnotation;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.exc.InvalidDefinitionException;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.json.ObjectBinder;
import io.kafkasrc.state.SourceException;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.util.Arrays;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Jackson, set up for {@link JsonDecoder}, and a faster binder that stands in for it where it is sure. */
final class JsonBinding<T> {
    private final Class<T> type;
    private final ObjectReader reader;
    private final @Nullable ObjectBinder binder;

    JsonBinding(Class<T> type) {
        OwnAnnotationsOnly introspector = new OwnAnnotationsOnly();
        JsonMapper mapper = JsonMapper.builder()
                .annotationIntrospector(introspector)
                .addModule(new JavaTimeModule())
                .enable(JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS)
                .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
                .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .build();
        // Making the reader visits every class that the type refers to.
        reader = mapper.readerFor(type);
        if (!introspector.foreign.isEmpty()) {
            throw new IllegalArgumentException(
                    "These annotations come from another copy of Jackson and would be ignored: "
                            + introspector.foreign + ". Use those of Jackson itself, and put the connector's thin jar,"
                            + " not its SQL jar, into the job.");
        }
        this.type = type;
        binder = introspector.changesValues ? null : binder(mapper, type);
    }

    private static @Nullable ObjectBinder binder(JsonMapper mapper, Class<?> type) {
        try {
            return new ObjectBinder(mapper, type);
        } catch (Unsure e) {
            return null;
        }
    }

    @Nullable
    T read(byte[] bytes, int offset, int length) throws IOException {
        Object bound = binder == null ? null : binder.read(bytes, offset, length);
        if (bound != null) {
            return type.cast(bound);
        }
        try {
            return reader.readValue(bytes, offset, length);
        } catch (InvalidDefinitionException e) {
            // The class is at fault, not the record, so no policy may skip it.
            throw new SourceException("JSON cannot be read into " + e.getType() + ": " + e.getOriginalMessage());
        } catch (JsonProcessingException e) {
            JsonLocation where = e.getLocation();
            String fault = e instanceof JsonMappingException && !(e.getCause() instanceof JsonProcessingException)
                    ? "does not fit " + reader.getValueType().getRawClass().getName()
                    : "is not valid JSON, or has a number out of range,";
            throw new BadRecordException(
                    "The value " + fault
                            + (where == null ? "" : " at line " + where.getLineNr() + ", column " + where.getColumnNr())
                            + ".",
                    e);
        }
    }

    /** Notes Jackson annotations that this copy of Jackson cannot see: Flink's, or plain ones if this one is relocated. */
    private static final class OwnAnnotationsOnly extends JacksonAnnotationIntrospector {
        private static final long serialVersionUID = 1L;

        private final TreeSet<String> foreign = new TreeSet<>();

        /** Whether Jackson met an annotation that does more than name a property or a constructor. */
        private boolean changesValues;

        @Override
        @SuppressWarnings("NullAway") // Null if it is not there, as in Jackson.
        protected <A extends Annotation> A _findAnnotation(Annotated annotated, Class<A> kind) {
            A found = super._findAnnotation(annotated, kind);
            changesValues |= found != null && !onlyNames(found);
            return found;
        }

        private static boolean onlyNames(Annotation annotation) {
            if (annotation instanceof JsonProperty property) {
                return property.access() == JsonProperty.Access.AUTO;
            }
            return annotation instanceof JsonCreator
                    || annotation instanceof JsonInclude
                    || annotation instanceof JsonPropertyOrder
                    || annotation instanceof JsonNaming
                    || (annotation instanceof JsonIgnoreProperties ignored && ignored.value().length == 0);
        }

        /** Jackson asks this about each class that it is going to build. */
        @Override
        public Object findDeserializer(Annotated annotated) {
            if (annotated instanceof AnnotatedClass) {
                Stream.<Class<?>>iterate(annotated.getRawType(), Objects::nonNull, Class::getSuperclass)
                        .flatMap(OwnAnnotationsOnly::annotatedElements)
                        .flatMap(element -> Arrays.stream(element.getDeclaredAnnotations()))
                        .map(Annotation::annotationType)
                        .filter(OwnAnnotationsOnly::isForeign)
                        .forEach(annotation -> foreign.add(annotation.getName()));
            }
            return super.findDeserializer(annotated);
        }

        private static Stream<AnnotatedElement> annotatedElements(Class<?> type) {
            return Stream.<AnnotatedElement[]>of(
                            new AnnotatedElement[] {type},
                            type.getDeclaredFields(),
                            type.getDeclaredMethods(),
                            type.getDeclaredConstructors())
                    .flatMap(Arrays::stream);
        }

        private static boolean isForeign(Class<? extends Annotation> annotation) {
            return Arrays.stream(annotation.getDeclaredAnnotations())
                    .map(Annotation::annotationType)
                    .anyMatch(meta -> meta != JacksonAnnotation.class
                            && meta.getSimpleName().equals("JacksonAnnotation"));
        }
    }
}
