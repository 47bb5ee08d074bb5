package io.kafkasrc.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.deser.BeanDeserializer;
import com.fasterxml.jackson.databind.deser.CreatorProperty;
import com.fasterxml.jackson.databind.deser.DefaultDeserializationContext;
import com.fasterxml.jackson.databind.deser.SettableBeanProperty;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.deser.impl.FieldProperty;
import com.fasterxml.jackson.databind.deser.impl.MethodProperty;
import com.fasterxml.jackson.databind.util.ClassUtil;
import io.kafkasrc.format.binary.Cells;
import io.kafkasrc.format.binary.Unsure;
import io.kafkasrc.format.binary.Workspace;
import io.kafkasrc.format.text.NumberText;
import io.kafkasrc.format.text.TimeText;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON into the objects that Jackson would make, with this package's scanner in place of Jackson's parser. Jackson
 * still says what a class's properties are, builds it, and reads the types that are not known here.
 *
 * <p>It takes for granted that no annotation changes how a value is read. One thread uses it.
 */
public final class ObjectBinder {
    /** A parser for one value costs about what so many of our own properties save. */
    private static final int PROPERTIES_PER_PARSER = 5;

    /** Each path to a class gets its own reader, and classes that refer to each other have very many paths. */
    private static final int MOST_BEANS = 100;

    private final JsonScanner scanner = new JsonScanner();
    private final TimeText times = new TimeText();
    private final ObjectMapper mapper;
    private final DeserializationContext context;

    /** The classes whose readers are being made, so that one which holds itself comes to an end. */
    private final Set<JavaType> open = new HashSet<>();

    private final Maker root;
    private int beans;

    /** Reads a value that is not null. The scanner stands on its first byte. */
    private interface Maker {
        @Nullable
        Object make(JsonScanner in) throws IOException;
    }

    private interface Setter {
        void set(@Nullable Object value) throws IOException;
    }

    /**
     * A binder for a class.
     *
     * @throws Unsure if Jackson alone is as fast, or builds the class in a way that is not known here
     */
    public ObjectBinder(ObjectMapper mapper, Class<?> type) {
        this.mapper = mapper;
        context = ((DefaultDeserializationContext) mapper.getDeserializationContext())
                .createDummyInstance(mapper.getDeserializationConfig());
        root = bean(mapper.constructType(type));
    }

    /** The object in a range of {@code bytes}, or null if Jackson has to decide. */
    public @Nullable Object read(byte[] bytes, int offset, int length) {
        try {
            scanner.start(bytes, offset, length);
            Object value = root.make(scanner);
            scanner.finish();
            return value;
        } catch (IOException | RuntimeException doubtOrFailure) {
            return null;
        }
    }

    /** Null for a type that is left to Jackson. */
    private @Nullable Maker own(JavaType type) {
        Class<?> raw = type.isPrimitive() ? ClassUtil.wrapperType(type.getRawClass()) : type.getRawClass();
        if (raw == String.class) {
            return ObjectBinder::readString;
        } else if (raw == Integer.class) {
            return in -> (int) in.readNumberOrQuoted().toLong(Integer.MAX_VALUE);
        } else if (raw == Long.class) {
            return in -> in.readNumberOrQuoted().toLong(Long.MAX_VALUE);
        } else if (raw == Double.class) {
            return ObjectBinder::readDouble;
        } else if (raw == Boolean.class) {
            return in -> in.readBoolean() != 0;
        } else if (raw == Instant.class) {
            return instant(byJackson(type));
        } else if (raw == List.class) {
            Maker element = own(type.getContentType());
            return element == null ? null : list(element);
        }
        try {
            return bean(type);
        } catch (Unsure e) {
            return null;
        }
    }

    private static String readString(JsonScanner in) {
        long text = in.readString();
        return new String(in.workspace.bytes(), Workspace.start(text), Workspace.length(text), UTF_8);
    }

    private static double readDouble(JsonScanner in) {
        NumberText number = in.readNumberOrQuoted();
        if (number.isInteger() && number.isNegativeZero()) {
            throw new Unsure("a negative zero");
        }
        return number.toDouble();
    }

    private Maker instant(Maker fromNumber) {
        return in -> {
            if (in.peek() != '"') {
                return fromNumber.make(in);
            }
            Instant instant = times.readInstant(in.bytes, in.position + 1);
            in.skipQuoteAt(times.end());
            return instant;
        };
    }

    private static Maker list(Maker element) {
        return in -> {
            List<@Nullable Object> items = new ArrayList<>();
            for (boolean more = in.enter('[', ']'); more; more = in.hasNext(']')) {
                items.add(in.skipNull() ? null : element.make(in));
            }
            return items;
        };
    }

    private Maker byJackson(JavaType type) {
        var reader = mapper.readerFor(type);
        return in -> {
            int start = in.position;
            in.skipValue(0);
            return reader.readValue(in.bytes, start, in.position - start);
        };
    }

    private Maker bean(JavaType type) {
        if (++beans > MOST_BEANS || !open.add(type)) {
            throw new Unsure("a class that holds itself, or very many others");
        }
        try {
            JsonDeserializer<?> deserializer = context.findRootValueDeserializer(type);
            if (deserializer.getClass() != BeanDeserializer.class) {
                throw new Unsure("a class with a deserializer of its own");
            }
            List<SettableBeanProperty> properties = new ArrayList<>();
            ((BeanDeserializer) deserializer).properties().forEachRemaining(properties::add);
            // In the order of the class, which is mostly that of the documents.
            properties.sort(Comparator.comparingInt(property ->
                    property instanceof CreatorProperty ? property.getCreatorIndex() : property.getPropertyIndex()));
            ValueInstantiator creator = ((BeanDeserializer) deserializer).getValueInstantiator();
            if (creator.canCreateUsingDelegate() || creator.canCreateUsingArrayDelegate()) {
                throw new Unsure("a class that is made from another value");
            }
            return creator.canCreateFromObjectWith() ? constructed(creator, properties) : filled(creator, properties);
        } catch (JsonMappingException e) {
            throw new Unsure("a class that Jackson refuses");
        } finally {
            open.remove(type);
        }
    }

    /** For a class whose constructor takes every property, such as a record. */
    private Maker constructed(ValueInstantiator creator, List<SettableBeanProperty> properties)
            throws JsonMappingException {
        @Nullable Object[] absent = new Object[creator.getFromObjectArguments(context.getConfig()).length];
        if (absent.length != properties.size()
                || !properties.stream()
                        .allMatch(property -> property instanceof CreatorProperty
                                && !property.isIgnorable()
                                && !property.isRequired())) {
            throw new Unsure("a class with required properties, or with some that its constructor does not take");
        }
        for (SettableBeanProperty property : properties) {
            absent[property.getCreatorIndex()] = nullValue(property);
        }
        @Nullable Object[] arguments = absent.clone();
        ObjectReader members = members(properties, property -> {
            int index = property.getCreatorIndex();
            return value -> arguments[index] = value;
        });
        return in -> {
            System.arraycopy(absent, 0, arguments, 0, absent.length);
            members.read(in);
            return creator.createFromObjectWith(context, arguments);
        };
    }

    /** For a class with fields or setters, which are set in the order of the document, as Jackson sets them. */
    private Maker filled(ValueInstantiator creator, List<SettableBeanProperty> properties) throws JsonMappingException {
        if (!creator.canCreateUsingDefault()
                || !properties.stream()
                        .allMatch(
                                property -> property instanceof FieldProperty || property instanceof MethodProperty)) {
            throw new Unsure("a class with other properties than fields and setters");
        }
        Object[] current = new Object[1];
        ObjectReader members = members(properties, property -> value -> property.set(current[0], value));
        return in -> {
            current[0] = creator.createUsingDefault(context);
            members.read(in);
            return current[0];
        };
    }

    private ObjectReader members(List<SettableBeanProperty> properties, Function<SettableBeanProperty, Setter> setters)
            throws JsonMappingException {
        List<ValueReader> readers = new ArrayList<>();
        int parsers = 0;
        for (SettableBeanProperty property : properties) {
            Maker maker = own(property.getType());
            if (maker == null) {
                maker = byJackson(property.getType());
                parsers++;
            }
            readers.add(new Property(maker, nullValue(property), setters.apply(property)));
        }
        if (parsers * PROPERTIES_PER_PARSER > properties.size()) {
            throw new Unsure("a class with many types that only Jackson reads");
        }
        List<String> names =
                properties.stream().map(SettableBeanProperty::getName).toList();
        return new ObjectReader(names, readers, new Cells(names.size()), false);
    }

    private @Nullable Object nullValue(SettableBeanProperty property) throws JsonMappingException {
        Object value = property.getNullValueProvider().getNullValue(context);
        if (value != null && !property.getType().isPrimitive()) {
            throw new Unsure("a type that has an object for null");
        }
        return value;
    }

    /** Its cell only says that the member was seen. */
    private record Property(Maker maker, @Nullable Object nullValue, Setter setter) implements ValueReader {
        @Override
        public void read(JsonScanner in, Cells cells, int index) {
            readNullable(in, cells, index);
        }

        @Override
        public void readNullable(JsonScanner in, Cells cells, int index) {
            cells.setNull(index);
            try {
                setter.set(in.skipNull() ? nullValue : maker.make(in));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
