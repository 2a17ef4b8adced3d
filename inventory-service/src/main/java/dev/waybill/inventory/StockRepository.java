package dev.waybill.inventory;

import jakarta.persistence.LockModeType;
import java.util.Collection;
import java.util.List;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Modifying;
import org.springframework.data.jpa.repository.Query;
import org.springframework.transaction.annotation.Transactional;

interface StockRepository extends JpaRepository<Stock, String> {

    /** Locks, so that two orders cannot take the same units. In order, so that batches cannot deadlock. */
    @Lock(LockModeType.PESSIMISTIC_WRITE)
    List<Stock> findByProductIdInOrderByProductId(Collection<String> productIds);

    @Transactional
    @Modifying
    @Query(nativeQuery = true, value = """
            insert into stock (product_id, available) values (:productId, :available)
            on conflict (product_id) do update set available = excluded.available""")
    void set(String productId, long available);
}
